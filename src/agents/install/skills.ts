/**
 * Holds each skill's description and steps. The names are those of the original tool, which people's own prompts may
 * use.
 */
export const SKILLS = {
  'golden-rules': [
    "Use when a person asks for an agent's golden rules, or wants one changed.",
    `An agent's golden rules stand in its file under .opencode/agents/, between GOLDEN_RULES_START and GOLDEN_RULES_END.
They outrank its other instructions. Each is one line: \`- **GR-001:** text\`.

You cannot edit that file. Give the person the line to add, with the next free number.`,
  ],
  'fault-remediation': [
    'Use to start, follow and explain the repair of a fault on a device.',
    `1. Ask ia-reader which published fault fits the alert, and kb-reader for the rules that apply to it on that device.
2. Call fault_start. tend's runner talks to the device, and follows the published workflow exactly.
3. Call fault_show with waitSeconds until the state is no longer running.
4. If it is waiting, show the commands and say that a person answers with \`tend faults\`. Then go on following.
5. Report the state and the evidence as the log gives them. If it escalated, say what is known and who should be told.`,
  ],
  'webex-notify': [
    'Use when asked about notifications or approval cards for a repair.',
    `tend's relay sends every notification and card itself, if WEBEX_BOT_TOKEN and WEBEX_ROOM_ID are set where it runs.
You send none. The log from fault_show says if one could not be delivered.`,
  ],
  'wiki-query': [
    'Use to answer a question from the knowledge base.',
    `1. Call kb_query: quick for one fact, deep for a survey. For a fault, call kb_context instead.
2. Call kb_read where a passage is not enough.
3. Answer from those pages alone, citing each as (Source: [[Page]]). Name what the vault does not say.`,
  ],
  'ia-start': [
    'Use at the start of work on fault artifacts, to see what there is and what comes next.',
    'Call ia_start. The first time, ask the person whose network it is. Show the drafts that it lists, and the stage that it suggests.',
  ],
  'ia-research': [
    'Use to gather what is known of a fault before drafting it.',
    `1. Call ia_research with the issue and any log lines. Stop if a published signature covers them.
2. Fill in its three files from the sources that you can reach, giving the source of each finding.
3. List what you could not find under Coverage Gap Summary. Invent no case or defect number.`,
  ],
  'ia-create': [
    'Use to draft a guide, a fault signature and a repair workflow.',
    `1. Call ia_new, or ia_revise for a published fault.
2. Write the guide, and have the person review it before you go on.
3. Make one signature and one workflow follow the guide. Check in the same step that makes a change, and verify afterwards.
4. Save with ia_write, and fix what it reports. Note your assumptions in the draft's docs/.`,
  ],
  'ia-optimize': [
    "Use to close a guide's gaps.",
    `1. Call ia_optimize on the guide, which writes a questionnaire.
2. Put its questions to the person, and write their answers in it. Leave open what nobody knows.
3. Call ia_optimize on the questionnaire. Repeat until it says that the guide is final.`,
  ],
  'raw-test-author': [
    "Use to give a workflow's branches tests.",
    `1. Call ia_add with "tests", for a skeleton on each uncovered branch.
2. Fill in device output that leads down the branch. Mark what you made up \`source: synthetic\`, and use documentation addresses.
3. Call ia_test until all pass. Never change an existing test to make it pass.`,
  ],
  'ia-publish': [
    'Use when the person asks to publish a draft.',
    'Call ia_publish with dryRun, and show the numbers and the diff. Call it for real once they agree. They commit it themselves.',
  ],
  'ia-explorer': [
    'Use to update the page for browsing published faults.',
    'Call ia_index, then ia_explore, and say where the page is.',
  ],
  'wiki-ingest': [
    'Use to bring a source into the knowledge base.',
    `1. Call kb_ingest. It makes the source's page, and updates the indexes and the log.
2. Write that page's summary.
3. For each entity and concept in it, kb_search first. Add to its page, or make one with kb_save.
4. Where the source contradicts a page, keep both claims under a > [!contradiction] callout. End with kb_lint.`,
  ],
  'wiki-lint': [
    'Use to check the health of the knowledge base.',
    `Call kb_lint and summarize it. Show kb_fix with dryRun, and apply it once the person agrees.
Leave deleting, merging and contradictions to them. kb_report files the day's report.`,
  ],
  save: [
    'Use to keep an answer or a decision as a page.',
    'Rewrite it in the present tense, so that it stands without the conversation, and link the pages that it rests on. Call kb_save.',
  ],
  wiki: [
    'Use to set up the knowledge base, or to find where something belongs.',
    'kb_init makes the vault or adds what it lacks. kb_list says what each folder is for. Rename only with kb_rename, which keeps the links.',
  ],
  'obsidian-markdown': [
    'Use when writing a page, so that Obsidian shows it properly.',
    `- Link with [[Page]], [[Page#Heading]] or [[Page|words]]. In a table, write the bar as \\|.
- Front matter needs type, status, created, updated and tags. A link there needs quotes.
- Mark doubt with a > [!gap] callout. Tags are in lower case.`,
  ],
} satisfies Record<string, [description: string, body: string]>;

export type SkillName = keyof typeof SKILLS;

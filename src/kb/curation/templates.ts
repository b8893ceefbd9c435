import type { Json } from '../../base/json.ts';
import { frontMatterOf } from '../pages/front-matter.ts';

interface Template {
  properties: Record<string, Json>;
  sections: string;
}

const TITLE = '<% tp.file.title %>';
const TODAY = '<% tp.date.now("YYYY-MM-DD") %>';
const TEMPLATER_DATE = /^<%\s*tp\.(?:date\.now|file\.creation_date)\((?:\\?["']([^"'\\]*)\\?["'])?\)\s*%>$/;
const OBSIDIAN_DATE = /^\{\{(?:date|time):?(.*)\}\}$/;
/** Matches a date command in either syntax, and captures its format. */
const DATE_COMMAND = new RegExp(`${TEMPLATER_DATE.source}|${OBSIDIAN_DATE.source}`);

const TEMPLATES = new Map(
  Object.entries<Template>({
    incident: {
      properties: {
        incident_date: '',
        severity: '',
        affected_systems: [],
        symptoms: [],
        root_cause: '',
        resolution_steps: [],
        duration_minutes: '',
      },
      sections:
        'Summary, Symptoms, Timeline, Root Cause, Resolution, Contributing Factors, Follow-up Actions, Lessons Learned, Related, Sources',
    },
    'known-issue': {
      properties: {
        issue_type: '',
        affected_systems: [],
        affected_versions: [],
        workaround_available: false,
        vendor_acknowledged: false,
        vendor_case: '',
      },
      sections:
        'Summary, Symptoms, Root Cause, Affected Scope, Workaround, Permanent Fix, Originating Incidents, Sources',
    },
    runbook: {
      properties: { runbook_type: '', applies_to: [], prerequisites: [], escalation_path: '' },
      sections: 'Purpose, Scope, Prerequisites, Procedure, Escalation, Known Issues, Related Runbooks, Sources',
    },
    'business-rule': {
      properties: { rule_type: '', owner: '', effective_date: '', review_date: '' },
      sections: 'Rule Statement, Scope, Details, Decision Tree, Exceptions, Contacts, Related Rules, Sources',
    },
    concept: {
      properties: { complexity: '', domain: '', aliases: [] },
      sections: 'Definition, How It Works, Why It Matters, Examples, Connections, Sources',
    },
    entity: {
      properties: { entity_type: '', role: '', first_mentioned: '', aliases: [] },
      sections: 'Overview, Key Facts, Connections, Sources',
    },
    source: {
      properties: { source_type: '', author: '', date_published: '', url: '', confidence: '', key_claims: [] },
      sections: 'Summary, Key Claims, Entities Mentioned, Concepts Introduced, Notes',
    },
    question: {
      properties: { question: '', answer_quality: 'draft' },
      sections: 'Answer, Confidence, Related Questions',
    },
    comparison: {
      properties: { subjects: [], dimensions: [], verdict: '' },
      sections: 'Overview, Comparison, Verdict, Sources',
    },
  }),
);

export const TEMPLATE_TYPES = [...TEMPLATES.keys()];

/** Returns a page's text: front matter with the title and the required properties, followed by the body. */
export function pageText(
  type: string,
  title: string,
  day: string,
  properties: Record<string, Json | undefined>,
  body: string,
): string {
  return `${frontMatterOf({ type, title, created: day, updated: day, status: 'seed', tags: [type], ...properties })}\n${body.trim()}\n`;
}

/** Returns the built-in template for a type, in the syntax of Obsidian's Templater plug-in. */
export function builtInTemplate(type: string): string {
  const { properties = {}, sections = 'Summary' } = TEMPLATES.get(type) ?? {};
  const body = [`# ${TITLE}`, ...sections.split(', ').map((section) => `## ${section}`)].join('\n\n');
  return pageText(type, TITLE, TODAY, { ...properties, related: [], sources: [] }, body).replace(TITLE, `"${TITLE}"`);
}

/**
 * Fills in a template's title and dates. Other commands are plug-in code, which is never run: they are removed, and
 * listed in `skipped`.
 */
export function fillTemplate(template: string, name: string, now: Date): { text: string; skipped: string[] } {
  const [YYYY = '', MM = '', DD = '', HH = '', mm = '', ss = ''] = now.toISOString().split(/\D/);
  const parts: Record<string, string> = { YYYY, MM, DD, HH, mm, ss };
  const skipped: string[] = [];
  const text = template.replace(/<%[\s\S]*?%>|\{\{(?:title|date|time)(?::[^}\n]*)?\}\}/g, (command, at: number) => {
    if (/^<%[-_\s]*tp\.file\.title[-_\s]*%>$|^\{\{title/.test(command))
      return template[at - 1] === "'" ? name.replaceAll("'", "''") : name;
    const date = DATE_COMMAND.exec(command);
    const format = date && (date[1] || date[2] || (command.startsWith('{{time') ? 'HH:mm' : 'YYYY-MM-DD'));
    // An unsupported part of the format, such as MMMM or dddd, would come out as nonsense.
    const filled = format?.replace(/([a-z])\1*/gi, (part) => parts[part] ?? part);
    if (filled !== undefined && !/[a-zA-SU-Z]/.test(filled)) return filled;
    skipped.push(command);
    return '';
  });
  return { text, skipped };
}

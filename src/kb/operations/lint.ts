import * as z from 'zod';
import { type Finding, formatFinding } from '../../base/findings.ts';
import { field, limitField, optionalCount, optionalSwitch, optionalText } from '../../base/operations/fields.ts';
import { defineOperation, foundProblems, type Outcome } from '../../base/operations/operation.ts';
import { planFixes } from '../curation/fixes.ts';
import { planReport } from '../curation/report.ts';
import { planBaseline } from '../lint/accepted.ts';
import { safelyFixable, toPublicFinding } from '../lint/finding.ts';
import { type LintResult, lint } from '../lint/lint.ts';
import { openVault, vaultField } from './shared.ts';

type Linted = Outcome<{ findings: Finding[] }> & { fixableCount: number; changeFacts?: object };

const PAGING = ['rule', 'limit', 'offset', 'all'] as const;

const reportOn = ({ findings, counts }: LintResult, rule?: string): Outcome<{ findings: Finding[] }> =>
  foundProblems(findings.filter((finding) => !rule || finding.rule === rule).map(toPublicFinding), counts);

export const lintVault = defineOperation({
  command: 'kb lint',
  summary: 'Check links, front matter and indexes',
  example: 'tend kb lint --fix',
  input: z.object({
    fix: optionalSwitch.describe('apply the safe fixes, as one diff to approve'),
    report: optionalSwitch.describe("write today's report in wiki/meta/"),
    all: optionalSwitch.describe('in a vault with another layout, also find orphans and empty sections'),
    baseline: field(optionalSwitch, "accept today's findings, so that only new ones are reported", {
      only: 'command',
      conflictsWith: ['fix', 'report'],
    }),
    rule: field(optionalText, 'only this rule, such as dead-link', { only: 'tool' }),
    limit: limitField('the most findings to return', { only: 'tool' }),
    offset: field(optionalCount, 'skip this many findings', { only: 'tool' }),
    vault: vaultField,
  }),
  hasFindings: true,
  asksFirst: true,
  plansIf: ({ fix, report, baseline }) => fix || report || baseline,
  async run(context, input): Promise<Linted> {
    const { target, vault } = await openVault(context, input);
    const before = await lint(vault, input.all, !input.baseline);
    if (input.baseline) {
      const accepting = planBaseline(vault, before.findings);
      return {
        ...accepting,
        target,
        result: { ...accepting.result, ...reportOn({ ...before, findings: [] }).result },
        fixableCount: 0,
        asksFirst: false,
      };
    }
    const fixable = safelyFixable(before.findings);
    if (!input.fix && !input.report) return { ...reportOn(before, input.rule), fixableCount: fixable.length };
    const fixes = input.fix ? fixable : [];
    const plan = input.report
      ? planReport(vault, before, fixes, context.now())
      : planFixes(vault, fixes, context.now());
    const resultFor = (linted: LintResult): Linted['result'] => ({ ...plan.result, ...reportOn(linted).result });
    return {
      ...plan,
      target,
      result: resultFor(before),
      changeFacts: plan.result,
      fixableCount: 0,
      asksFirst: fixes.length > 0,
      overview: fixes.map((finding) => `${formatFinding(finding)} Fix: ${finding.fix?.label}.`),
      afterwards: async () => ({ result: resultFor(await lint((await openVault(context, input)).vault, input.all)) }),
    };
  },
  tool: [
    {
      name: 'kb_lint',
      description: 'Checks links, front matter and indexes. Each finding has a file, a line and a column.',
      fixed: { fix: false, report: false },
      result: ({ result }, { offset = 0, limit = Infinity }) => ({
        ...result,
        total: result.findings.length,
        findings: result.findings.slice(offset, offset + limit),
      }),
    },
    {
      name: 'kb_fix',
      description:
        "Makes lint's safe fixes: placeholder front matter, stubs, links for mentions, index entries and counts.",
      fixed: { fix: true, report: false },
      without: [...PAGING],
      result: ({ changeFacts = {} }) => changeFacts,
    },
    {
      name: 'kb_report',
      description: "Writes the day's lint report in wiki/meta/.",
      fixed: { fix: false, report: true },
      without: [...PAGING],
      result: ({ changeFacts = {} }) => changeFacts,
    },
  ],
});

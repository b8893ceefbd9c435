import { refusal } from '../../base/errors.ts';
import { withLineEndingsOf } from '../../base/line-endings.ts';
import { plainText } from '../../base/text.ts';
import { planConfirm } from '../../engine/bootstrap/changes.ts';
import { checkContext } from '../../engine/bootstrap/check.ts';
import { isSkill, type SkillName } from '../../engine/bootstrap/context-files.ts';
import { withoutMarker } from '../../engine/bootstrap/markers.ts';
import { type FileStatus, readStatus } from '../../engine/bootstrap/status.ts';
import { opencodeFrontMatter } from '../audit/documents.ts';
import { requireNoFindings, type Task } from './task.ts';

const MAX_LINES = 200;

/**
 * Returns the task of improving a skill. The result is frozen, so that no later refresh mistakes it for generated text.
 */
export function enrichTask(root: string, file: FileStatus): Task {
  const { name, path, holds, link, text: before = '' } = file;
  if (!isSkill(file) || link)
    throw refusal(link ? `${link} is a symbolic link, so it is never written.` : `${path} is not a skill.`);
  const limit = Math.max(MAX_LINES, before.split('\n').length);
  return {
    title: `enrich the skill ${name}`,
    modelClass: 'strong',
    scope: [path],
    skills: [name as SkillName],
    prompt: `Improve ${path}, which tells agents about this repository's ${holds}. Read the code for what it lacks or has wrong.
Add only lasting facts, each with its file in a code span. Keep what is still true, and its front matter. Stay under ${limit} lines.`,
    async check({ copy, written, changes }) {
      const text = written.get(path) ?? '';
      const header = opencodeFrontMatter(text);
      if (typeof header === 'string' || header.name !== name || !header.description)
        throw refusal(`${path} needs its front matter, with name: ${name} and a description.`);
      if (text.split('\n').length > limit) throw refusal(`${path} is longer than ${limit} lines.`);
      const { findings } = await checkContext(await readStatus(copy));
      requireNoFindings(findings.filter((finding) => finding.file === path && finding.severity === 'error'));
      return changes.map((change) => ({
        ...change,
        after: withLineEndingsOf(change.before ?? '', withoutMarker(plainText(change.after ?? ''))),
      }));
    },
    // The skill was written from the current code, so it is up to date with every change since the last bootstrap.
    async plan({ changes }) {
      const status = await readStatus(root);
      const predates = status.record.inputs ? status.changes.map(({ text }) => text) : [];
      return { title: '', changes: [...changes, ...planConfirm(status, { ...file, predates }).set.changes] };
    },
  };
}

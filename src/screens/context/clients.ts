import { columns } from '../../base/columns.ts';
import type { ClientFiles } from '../../engine/bootstrap/instructions/clients.ts';
import { loadingLines, loadingSummary, sizeText } from '../../engine/bootstrap/instructions/table.ts';
import { type Line, span } from '../../ui/text/line.ts';

export function clientsText(clients: ClientFiles[]): Line {
  const [heading, ...rows] = columns([
    ['client', 'always', 'later', 'hidden'],
    ...clients.map(({ name, bytes, files, hidden }) => [
      name,
      sizeText(bytes),
      String(files.filter(({ when }) => when !== 'always').length || '-'),
      String(hidden.length || '-'),
    ]),
  ]);
  return [
    span(`${heading}\n`, 'strong'),
    span(`${rows.join('\n')}\n\n`),
    span(
      'Later counts the files that load for a folder, for matching files or on request. Select a client to see its files.',
      'dim',
    ),
  ];
}

export const clientText = (client: ClientFiles): Line => [
  span(`${loadingSummary(client)}\n\n`, 'strong'),
  span(loadingLines(client).join('\n')),
];

/** Says which clients load a file, under any of its names. */
export function loadersText(clients: ClientFiles[], path: string): Line {
  const names = clients.filter(({ files }) => files.some(({ realPath }) => realPath === path)).map(({ name }) => name);
  return [span(names.length > 0 ? `Loaded by ${names.join(', ')}.\n` : 'No client loads it by itself.\n', 'dim')];
}

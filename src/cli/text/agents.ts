import { auditTable } from '../../agents/audit/table.ts';
import { auditRepository } from '../../agents/operations.ts';
import { columns } from '../../base/columns.ts';
import { print } from '../output.ts';
import { printFindings, textFor } from './shared.ts';

export const TEXT = [
  textFor(auditRepository, ({ audit }) => {
    print([...columns(auditTable(audit)), '']);
    printFindings(audit.findings);
  }),
];

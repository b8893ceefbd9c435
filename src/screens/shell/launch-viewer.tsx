import { AppFrame } from '../../app.tsx';
import { ViewerScreen } from '../faults/log/alone.tsx';
import { runShell } from './launch.tsx';
import { type ViewerLaunch, ViewerShell } from './viewer-shell.ts';

export function openViewer(launch: ViewerLaunch): Promise<void> {
  return runShell(
    (settings, host) => new ViewerShell(launch, settings, host),
    (shell) => (
      <AppFrame shell={shell}>
        <ViewerScreen store={shell.screen} />
      </AppFrame>
    ),
  );
}

/** The key of each screen. A number stays with its screen, whichever others there are. */
export const TAB_KEYS: Record<string, string> = {
  Inbox: '1',
  Review: '2',
  Annotations: '3',
  Context: '4',
  Artifacts: '5',
  KB: '6',
  Faults: '7',
  Plan: '8',
  Factory: '9',
};

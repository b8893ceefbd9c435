/** These stay in the status row of the demo's screens, and lead a first-time visitor from each to the next. */
export const DEMO_TIPS: Record<string, string> = {
  review: 'Demo: press a to accept, then 7',
  faults: 'Demo: press a to approve, then 4',
  context: 'Demo: press F to fix, then 1',
  inbox: 'Demo: Enter opens an item, and 1 to 9 are the screens',
};

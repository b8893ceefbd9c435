/**
 * These stay in the status row of the demo's screens, and lead a first-time visitor from each to the next. The second
 * is shown once a key has written something there.
 */
export const DEMO_TIPS: Record<string, string[]> = {
  review: ['Demo: press a to accept, then 7', 'Demo: 7 has a live repair'],
  faults: ['Demo: press a to approve, then 4', 'Demo: 4 has a false claim'],
  context: ['Demo: press F to fix, then 1', 'Demo: 1 lists what is left'],
  inbox: ['Demo: Enter opens an item, and 1 to 9 are the screens'],
};

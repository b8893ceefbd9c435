version: 1
changes:
  "3b":
    no_rollback: Shutting the neighbour again would only keep it down.
tests:
  repaired: {commands: ["router bgp 65001", "no neighbor 203.0.113.2 shutdown"]}
  repaired_slowly: {commands: ["router bgp 65001", "no neighbor 203.0.113.2 shutdown"]}
  stays_down: {commands: ["router bgp 65001", "no neighbor 203.0.113.2 shutdown"]}
  change_denied: {commands: []}

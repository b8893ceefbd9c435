version: 1
signature:
  must_match:
    - line: "%ADJCHANGE: neighbor 2001:db8::2 in vrf blue Down Admin. shutdown"
      captures: {neighbor_ip: "2001:db8::2", vrf_name: blue}
  must_not_match:
    - "%ADJCHANGE: neighbor 203.0.113.2(core-2) in vrf default Down BGP Notification received"
changes:
  "3b":
    no_rollback: Shutting the neighbour again would only keep it down.
tests:
  repaired: {commands: ["router bgp 65001", "no neighbor 203.0.113.2 shutdown"]}
  repaired_slowly: {commands: ["router bgp 65001", "no neighbor 203.0.113.2 shutdown"]}
  stays_down: {commands: ["router bgp 65001", "no neighbor 203.0.113.2 shutdown"]}
  change_denied: {commands: []}

schema_version: "0.0.1"
metadata:
  name: BGP_NEIGHBOR_SHUTDOWN_FRR
  id: FS000101
  alert_def_id: AD000101
  version: "1.0.0"
  description: A BGP neighbour was shut down in the configuration of this FRR router.
  severity: MAJOR
  component: BGP
  created_date: "2026-11-02"
  modified_date: "2026-11-02"
  author: Network agent
  tags: [bgp, frr, shutdown]
  product_ids: [FRR]
  os_versions: [FRR 8]
  repair_action_workflow_ref: BGP_NEIGHBOR_SHUTDOWN_FRR_REPAIR

conditions:
  logic: "E1"
  events:
    - event:
        id: "E1"
        type: syslog
        path: syslog
        message_type: ADJCHANGE
        message_sample: "2026/11/02 08:15:40 BGP: [PXVXG-TFNNT] %ADJCHANGE: neighbor 203.0.113.2(core-2) in vrf default Down Admin. shutdown"
        evaluation:
          type: regex
          # Both ends log a notification that says "Administrative Shutdown". Only the end at fault logs this.
          value: '%ADJCHANGE: neighbor ([0-9A-Fa-f.:]+)(?:\(\S*\))? in vrf (\S+) Down Admin\. shutdown'
          parameters:
            - {type: extract_to_variable, name: neighbor_ip, source: "match.group(1)"}
            - {type: extract_to_variable, name: vrf_name, source: "match.group(2)"}
        match_count: 1
        match_period: 0
        clear_event:
          pattern: '%ADJCHANGE: neighbor {{ neighbor_ip }}(?:\(\S*\))? in vrf {{ vrf_name }} Up'
          lookback_period: 3600
          correlation_variables: [neighbor_ip, vrf_name]

schema_version: "0.0.1"
metadata:
  name: PORT_FLAP_LOW_LIGHT
  id: FS000102
  alert_def_id: AD000102
  version: "1.2.0"
  description: A port goes down again and again while its transceiver receives too little light.
  severity: WARNING
  component: OPTICS
  created_date: "2026-09-14"
  modified_date: "2026-11-03"
  author: Network agent
  tags: [optics, interface, flap]
  product_ids: ["NCS 540.*", "ASR 9000.*"]
  os_versions: ['IOS.XR 7\..*']
  repair_action_workflow_ref: PORT_FLAP_LOW_LIGHT_REPAIR

conditions:
  # Both events extract "interface", so they only count together on the same port.
  logic: "E1 AND E2"
  logic_lookback_time: 300
  events:
    - event:
        id: "E1"
        type: syslog
        path: syslog
        message_type: PKT_INFRA-LINK-3-UPDOWN
        message_sample: "Nov  2 09:00:04 core-2 ifmgr[245]: %PKT_INFRA-LINK-3-UPDOWN : Interface TenGigE0/0/0/3, changed state to Down"
        evaluation:
          type: regex
          value: '%PKT_INFRA-LINK-3-UPDOWN : Interface (\S+), changed state to Down'
          parameters:
            - {type: extract_to_variable, name: interface, source: "match.group(1)"}
        match_count: 3
        match_period: 120
    - event:
        id: "E2"
        type: syslog
        path: syslog
        message_type: L2-OPTICS-4-RX_POWER_LOW
        message_sample: "Nov  2 08:59:10 core-2 optics[310]: %L2-OPTICS-4-RX_POWER_LOW : TenGigE0/0/0/3 receives -19.4 dBm"
        evaluation:
          type: regex
          value: '%L2-OPTICS-4-RX_POWER_LOW : (\S+) receives'
          parameters:
            - {type: extract_to_variable, name: interface, source: "match.group(1)"}
        match_count: 1
        match_period: 0
        clear_event:
          pattern: '%L2-OPTICS-6-RX_POWER_NORMAL : {{ interface }} receives'
          lookback_period: 86400
          correlation_variables: [interface]

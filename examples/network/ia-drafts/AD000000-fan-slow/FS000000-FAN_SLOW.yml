# ──────────────────────────────────────────────────────────────────────────────
# OPEN DESIGN QUESTIONS
#  1. Is one message enough, or do fans also log this while they start?
# ──────────────────────────────────────────────────────────────────────────────
schema_version: "0.0.1"
metadata:
  name: FAN_SLOW
  id: FS000000
  alert_def_id: AD000000
  version: "1.0.0"
  description: A fan tray turns too slowly to cool the chassis.
  severity: MAJOR
  component: FAN
  created_date: "2026-11-04"
  modified_date: "2026-11-04"
  author: Network agent
  tags: [fan, hardware]
  product_ids: ["NCS 540.*"]
  os_versions: ['IOS.XR 7\..*']
  repair_action_workflow_ref: FAN_SLOW_REPAIR

conditions:
  logic: "E1"
  events:
    - event:
        id: "E1"
        type: syslog
        path: syslog
        message_type: PLATFORM-ENVMON-4-FAN_SLOW
        message_sample: "Nov  2 10:20:31 edge-4 envmon[201]: %PLATFORM-ENVMON-4-FAN_SLOW : Fan tray 0/FT1 runs at 2100 rpm"
        evaluation:
          type: regex
          value: '%PLATFORM-ENVMON-4-FAN_SLOW : Fan tray (\S+) runs at \d+ rpm'
          parameters:
            - {type: extract_to_variable, name: tray, source: "match.group(1)"}
        match_count: 1
        match_period: 0

schema_version: "1.0.0"
raw_id: RAW000000
raw_path: ../RAW000000-FAN_SLOW_REPAIR.yml
fs_path: ../FS000000-FAN_SLOW.yml

tests:
  - name: recovered
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000000
      alert_vars: {tray: 0/FT1}
    responses:
      - step_id: "1"
        command: show environment fan
        output: |
          0/FT0   6200 rpm
          0/FT1   6100 rpm
    expected:
      outcome: resolution
      step_path: ["1"]
      action_ids: ["1c"]

  - name: still_slow
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000000
      alert_vars: {tray: 0/FT1}
    responses:
      - step_id: "1"
        command: show environment fan
        output: |
          0/FT0   6200 rpm
          0/FT1   2100 rpm
    expected:
      outcome: escalation
      step_path: ["1"]
      action_ids: ["1b"]

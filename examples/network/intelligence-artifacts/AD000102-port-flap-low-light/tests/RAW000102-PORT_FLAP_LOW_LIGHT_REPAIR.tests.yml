schema_version: "1.0.0"
raw_id: RAW000102
raw_path: ../RAW000102-PORT_FLAP_LOW_LIGHT_REPAIR.yml
fs_path: ../FS000102-PORT_FLAP_LOW_LIGHT.yml

tests:
  - name: cleaning_helps
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000102
      alert_vars: {interface: TenGigE0/0/0/3}
    responses:
      - step_id: "1"
        command: show controllers TenGigE0/0/0/3 phy
        output: "Rx Power: -19.4 dBm"
      - step_id: "1"
        command: show controllers TenGigE0/0/0/3 phy
        output: "Rx Power: -5.2 dBm"
      - step_id: "2"
        command: show interfaces TenGigE0/0/0/3
        output: TenGigE0/0/0/3 is up, line protocol is up
    expected:
      outcome: resolution
      step_path: ["1", "1", "2"]
      action_ids: ["1b", "1c", "2a"]
      variables: {rx_dbm: -5.2}

  - name: nothing_helps
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000102
      alert_vars: {interface: TenGigE0/0/0/3}
    responses:
      - step_id: "1"
        command: show controllers TenGigE0/0/0/3 phy
        output: "Rx Power: -19.4 dBm"
    expected:
      outcome: escalation
      step_path: ["1", "1", "1"]
      action_ids: ["1b", "1b", "1b"]

  - name: nobody_on_site
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000102
      alert_vars: {interface: TenGigE0/0/0/3}
    responses:
      - step_id: "1"
        command: show controllers TenGigE0/0/0/3 phy
        output: "Rx Power: -19.4 dBm"
    approvals: {default: DENIED}
    expected:
      outcome: denial
      step_path: ["1"]
      action_ids: ["1b"]

  - name: no_light
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000102
      alert_vars: {interface: TenGigE0/0/0/3}
    responses:
      - step_id: "1"
        command: show controllers TenGigE0/0/0/3 phy
        output: "Rx Power: -40.0 dBm"
    expected:
      outcome: escalation
      step_path: ["1"]
      action_ids: ["1a"]

  - name: light_but_down
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000102
      alert_vars: {interface: TenGigE0/0/0/3}
    responses:
      - step_id: "1"
        command: show controllers TenGigE0/0/0/3 phy
        output: "Rx Power: -5.2 dBm"
      - step_id: "2"
        command: show interfaces TenGigE0/0/0/3
        output: TenGigE0/0/0/3 is down, line protocol is down
    expected:
      outcome: escalation
      step_path: ["1", "2"]
      action_ids: ["1c", "2b"]

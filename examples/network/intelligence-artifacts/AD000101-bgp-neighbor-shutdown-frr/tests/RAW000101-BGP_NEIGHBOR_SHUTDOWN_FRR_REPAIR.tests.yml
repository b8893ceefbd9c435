schema_version: "1.0.0"
raw_id: RAW000101
raw_path: ../RAW000101-BGP_NEIGHBOR_SHUTDOWN_FRR_REPAIR.yml
fs_path: ../FS000101-BGP_NEIGHBOR_SHUTDOWN_FRR.yml

tests:
  - name: repaired
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: default}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: &shut_down |
          BGP neighbor is 203.0.113.2, remote AS 65002, local AS 65001, external link
           Administratively shut down
            BGP state = Idle
      - step_id: "2"
        command: show running-config
        output: &configured |
          router bgp 65001
           neighbor 203.0.113.2 remote-as 65002
           neighbor 203.0.113.2 shutdown
      - step_id: "3"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
      - step_id: "4"
        command: show bgp neighbors 203.0.113.2
        output: &established |
          BGP neighbor is 203.0.113.2, remote AS 65002, local AS 65001, external link
            BGP state = Established, up for 00:00:02
    expected:
      outcome: resolution
      step_path: ["1", "2", "3", "4"]
      action_ids: ["1b", "2b", "3b", "4a"]
      variables: {local_as: "65001"}

  - name: repaired_slowly
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: default}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
      - step_id: "2"
        command: show running-config
        output: *configured
      - step_id: "3"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
      - step_id: "4"
        command: show bgp neighbors 203.0.113.2
        output: &active |
          BGP neighbor is 203.0.113.2, remote AS 65002, local AS 65001, external link
            BGP state = Active
      - step_id: "5"
        command: show bgp neighbors 203.0.113.2
        output: *established
    expected:
      outcome: resolution
      step_path: ["1", "2", "3", "4", "5"]
      action_ids: ["1b", "2b", "3b", "4b", "5a"]

  - name: stays_down
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: default}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
      - step_id: "2"
        command: show running-config
        output: *configured
      - step_id: "3"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
      - step_id: "4"
        command: show bgp neighbors 203.0.113.2
        output: *active
      - step_id: "5"
        command: show bgp neighbors 203.0.113.2
        output: *active
    expected:
      outcome: escalation
      step_path: ["1", "2", "3", "4", "5"]
      action_ids: ["1b", "2b", "3b", "4b", "5b"]

  - name: change_denied
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: default}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
      - step_id: "2"
        command: show running-config
        output: *configured
      - step_id: "3"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
    approvals: {default: DENIED}
    expected:
      outcome: denial
      step_path: ["1", "2", "3"]
      action_ids: ["1b", "2b", "3b"]

  - name: came_back_meanwhile
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: default}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
      - step_id: "2"
        command: show running-config
        output: *configured
      - step_id: "3"
        command: show bgp neighbors 203.0.113.2
        output: *established
    expected:
      outcome: resolution
      step_path: ["1", "2", "3"]
      action_ids: ["1b", "2b", "3a"]

  - name: shut_down_on_purpose
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: default}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
      - step_id: "2"
        command: show running-config
        output: |
          router bgp 65001
           neighbor 203.0.113.2 remote-as 65002
           neighbor 203.0.113.2 shutdown message fibre work until noon
    expected:
      outcome: escalation
      step_path: ["1", "2"]
      action_ids: ["1b", "2a"]

  - name: peer_group_shut_down
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: default}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: *shut_down
      - step_id: "2"
        command: show running-config
        output: |
          router bgp 65001
           neighbor 203.0.113.2 remote-as 65002
           neighbor CORE shutdown
    expected:
      outcome: escalation
      step_path: ["1", "2"]
      action_ids: ["1b", "2c"]

  - name: already_up
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: default}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: *established
    expected:
      outcome: resolution
      step_path: ["1"]
      action_ids: ["1c"]

  - name: down_for_another_reason
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: default}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: *active
    expected:
      outcome: escalation
      step_path: ["1"]
      action_ids: ["1d"]

  - name: other_vrf
    source: synthetic
    alert_payload:
      mode: strict
      alert_def_id: AD000101
      alert_vars: {neighbor_ip: 203.0.113.2, vrf_name: guests}
    responses:
      - step_id: "1"
        command: show bgp neighbors 203.0.113.2
        output: "% No such neighbor in this view/vrf"
    expected:
      outcome: escalation
      step_path: ["1"]
      action_ids: ["1a"]

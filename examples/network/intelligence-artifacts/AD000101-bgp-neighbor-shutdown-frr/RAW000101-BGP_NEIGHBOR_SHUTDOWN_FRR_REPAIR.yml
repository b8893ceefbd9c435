workflow:
  metadata:
    name: BGP_NEIGHBOR_SHUTDOWN_FRR_REPAIR
    id: RAW000101
    alert_def_id: AD000101
    version: "1.0.0"
    description: Removes the shutdown from a BGP neighbour, and waits for its session to come back.

  inputs:
    - {name: neighbor_ip, type: string, source: "{{ alert_vars.neighbor_ip }}"}
    - {name: vrf_name, type: string, source: "{{ alert_vars.vrf_name }}"}

  steps:
    - step_id: "1"
      name: confirm_shutdown
      description: The neighbour is shut down now, and not only when the message was logged.
      validation:
        eval_cli:
          commands: ["show bgp neighbors {{ neighbor_ip }}"]
          pattern: '(?s)local AS (\d+),(?:.*?(Administratively shut down))?.*?BGP state = (\w+)'
          outputs:
            - {name: local_as, source: "{{ result.groups[0] }}", type: string}
            - {name: shutdown_line, source: "{{ result.groups[1] }}", type: string}
            - {name: bgp_state, source: "{{ result.groups[2] }}", type: string}
      action_select:
        - action_id: "1a"
          name: other_vrf
          conditions:
            - condition: vrf_name != "default"
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: "{{ neighbor_ip }} is in VRF {{ vrf_name }}, and this repair knows only the default one."
        - action_id: "1b"
          name: shut_down
          conditions:
            - condition: shutdown_line != None
          action_groups:
            - actions:
                - goto: {step_id: "2"}
        - action_id: "1c"
          name: already_up
          conditions:
            - condition: bgp_state == "Established"
          action_groups:
            - actions:
                - resolve:
                    message: "{{ neighbor_ip }} is up again. Nothing was changed."
        - action_id: "1d"
          name: other_cause
          conditions:
            - condition: default
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: "{{ neighbor_ip }} is down, but it is not shut down."
                    data:
                      commands: ["show bgp summary"]

    - step_id: "2"
      name: confirm_in_config
      description: The shutdown is on this neighbour, and not on its peer group or on all of BGP.
      validation:
        eval_cli:
          commands: ["show running-config"]
          pattern: '(?m)^ neighbor {{ neighbor_ip }} shutdown\b(?: message (.*))?'
          outputs:
            - {name: is_configured, source: "{{ result.matched }}", type: boolean}
            - {name: shutdown_reason, source: "{{ result.groups[0] }}", type: string}
      action_select:
        - action_id: "2a"
          name: deliberate
          conditions:
            - condition: shutdown_reason != None
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: "Someone shut {{ neighbor_ip }} down on purpose: {{ shutdown_reason }}"
        - action_id: "2b"
          name: configured
          conditions:
            - condition: is_configured == True
          action_groups:
            - actions:
                - goto: {step_id: "3"}
        - action_id: "2c"
          name: inherited
          conditions:
            - condition: default
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: "{{ neighbor_ip }} is shut down by its peer group or by bgp shutdown, which also affects others."

    - step_id: "3"
      name: remove_shutdown
      description: FRR applies the change at once, with no commit.
      validation:
        eval_cli:
          commands: ["show bgp neighbors {{ neighbor_ip }}"]
          pattern: 'BGP state = (\w+)'
          outputs:
            - {name: bgp_state, source: "{{ result.groups[0] }}", type: string}
      action_select:
        - action_id: "3a"
          name: came_back
          conditions:
            - condition: bgp_state == "Established"
          action_groups:
            - actions:
                - resolve:
                    message: "{{ neighbor_ip }} came back meanwhile. Nothing was changed."
        - action_id: "3b"
          name: remove
          conditions:
            - condition: default
          action_groups:
            - actions:
                - config_cli:
                    commands:
                      - "router bgp {{ local_as }}"
                      - "no neighbor {{ neighbor_ip }} shutdown"
                - wait: {duration: 3}
                - goto: {step_id: "4"}

    - step_id: "4"
      name: verify
      description: A directly connected neighbour is back within seconds.
      validation:
        eval_cli:
          commands: ["show bgp neighbors {{ neighbor_ip }}"]
          pattern: 'BGP state = (\w+)'
          outputs:
            - {name: bgp_state, source: "{{ result.groups[0] }}", type: string}
      action_select:
        - action_id: "4a"
          name: established
          conditions:
            - condition: bgp_state == "Established"
          action_groups:
            - actions:
                - resolve:
                    message: "{{ neighbor_ip }} is Established again."
        - action_id: "4b"
          name: not_yet
          conditions:
            - condition: default
          action_groups:
            - actions:
                - wait: {duration: 30}
                - goto: {step_id: "5"}

    - step_id: "5"
      name: verify_again
      description: The other end may be waiting out its retry timer.
      validation:
        eval_cli:
          commands: ["show bgp neighbors {{ neighbor_ip }}"]
          pattern: 'BGP state = (\w+)'
          outputs:
            - {name: bgp_state, source: "{{ result.groups[0] }}", type: string}
      action_select:
        - action_id: "5a"
          name: established
          conditions:
            - condition: bgp_state == "Established"
          action_groups:
            - actions:
                - resolve:
                    message: "{{ neighbor_ip }} is Established again."
        - action_id: "5b"
          name: still_down
          conditions:
            - condition: default
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: "The shutdown is removed, but {{ neighbor_ip }} is still {{ bgp_state }}."
                    data:
                      commands: ["show bgp summary", "show bgp neighbors {{ neighbor_ip }}"]

workflow:
  metadata:
    name: FAN_SLOW_REPAIR
    id: RAW000000
    alert_def_id: AD000000
    version: "1.0.0"
    description: Asks for a new fan tray if the old one stays slow.

  inputs:
    - {name: tray, type: string, source: "{{ alert_vars.tray }}"}

  steps:
    - step_id: "1"
      name: read_speed
      description: A healthy tray turns at 4000 rpm or more.
      validation:
        eval_cli:
          commands: ["show environment fan"]
          pattern: '{{ tray }} +(\d+) rpm'
          outputs:
            - {name: rpm, source: "{{ result.groups[0] }}", type: integer}
      action_select:
        - action_id: "1a"
          name: missing
          conditions:
            - condition: rpm == None
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: "{{ tray }} is not listed. Has it been pulled out?"
        - action_id: "1b"
          name: slow
          conditions:
            - condition: rpm < 2000
          action_groups:
            - actions:
                - escalate:
                    type: rma
                    message: "{{ tray }} turns at only {{ rpm }} rpm."
                    data:
                      commands: ["show environment fan"]
        - action_id: "1c"
          name: recovered
          conditions:
            - condition: default
          action_groups:
            - actions:
                - resolve:
                    message: "{{ tray }} turns at {{ rpm }} rpm again."

workflow:
  metadata:
    name: PORT_FLAP_LOW_LIGHT_REPAIR
    id: RAW000102
    alert_def_id: AD000102
    version: "1.2.0"
    description: Has the fibre cleaned and then the transceiver reseated, until the light is back.

  inputs:
    - {name: interface, type: string, source: "{{ alert_vars.interface }}"}

  steps:
    - step_id: "1"
      name: measure_light
      description: Below -30 dBm nothing arrives at all, and below -14 dBm too little.
      validation:
        eval_cli:
          commands: ["show controllers {{ interface }} phy"]
          pattern: 'Rx Power: +(-?[\d.]+) dBm'
          outputs:
            - {name: rx_dbm, source: "{{ result.groups[0] }}", type: float}
      action_select:
        - action_id: "1a"
          name: dark
          conditions:
            - condition: rx_dbm == None or rx_dbm < -30
          action_groups:
            - actions:
                - escalate:
                    type: open_support_case
                    message: "{{ interface }} receives no light: the fibre is cut, or the far end is off."
                    data:
                      commands: ["show controllers {{ interface }} phy"]
        - action_id: "1b"
          name: dim
          conditions:
            - condition: rx_dbm < -14
          # The second group runs if the first did not help. After both, the run escalates.
          action_groups:
            - actions:
                - custom_action: {handler: "Clean the fibre at {{ interface }}"}
                - revalidate: {}
            - actions:
                - custom_action: {handler: "Reseat the transceiver of {{ interface }}"}
                - wait: {duration: 30}
                - revalidate: {}
        - action_id: "1c"
          name: bright
          conditions:
            - condition: default
          action_groups:
            - actions:
                - goto: {step_id: "2"}

    - step_id: "2"
      name: check_port
      description: With enough light, the port has to be up.
      validation:
        eval_cli:
          commands: ["show interfaces {{ interface }}"]
          pattern: 'is up, line protocol is up'
          outputs:
            - {name: is_up, source: "{{ result.matched }}", type: boolean}
      action_select:
        - action_id: "2a"
          name: up
          conditions:
            - condition: is_up == True
          action_groups:
            - actions:
                - resolve:
                    message: "{{ interface }} is up, and receives {{ rx_dbm }} dBm."
        - action_id: "2b"
          name: down
          conditions:
            - condition: default
          action_groups:
            - actions:
                - escalate:
                    type: rma
                    message: "{{ interface }} has light but stays down. Replace its transceiver."
                    data:
                      commands: ["show controllers {{ interface }} phy", "show interfaces {{ interface }}"]

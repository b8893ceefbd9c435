version: 1
kb:
  severity:
    # An alert's own level comes first, and then that of its signature's severity.
    alerts:
      AD000101: SEV-2
    signatures:
      CRITICAL: SEV-1
      MAJOR: SEV-2
      WARNING: SEV-3
devices:
  # No real router is reached. `tend fault device add` records a real one.
  edge-1:
    via: simulated
    platform: frr

version: 1
signature:
  must_not_match:
    - "%PKT_INFRA-LINK-3-UPDOWN : Interface TenGigE0/0/0/3, changed state to Up"

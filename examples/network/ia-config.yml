workspace:
  customer: Shop
  description: The routers in front of the shop.
defaults:
  author: Network agent
  os_types: [IOS-XR]

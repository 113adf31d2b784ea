gateways     = 6
first_active = 2

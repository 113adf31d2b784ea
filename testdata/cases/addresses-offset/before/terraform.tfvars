gateways     = 4
first_active = 0

challenge: {}

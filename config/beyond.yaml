beyond: {}

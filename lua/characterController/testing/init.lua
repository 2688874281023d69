--- The kit for a game's own specs. Loading it adds its assertions to luassert.
local Course = require("characterController.internal.testing.course")
local Run = require("characterController.internal.testing.run")

require("characterController.internal.testing.register")

return { course = Course.new, record = Run.new, writeSpec = require("characterController.internal.testing.spec") }

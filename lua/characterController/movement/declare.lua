--- Short forms of what a mode or a jump module declares.
local JumpSlot = require("characterController.internal.tick.jumpSlot")
local Values = require("characterController.internal.tuning.values")

return { number = Values.declareNumber, integer = Values.declareInteger, jump = JumpSlot.makeReplaceable }

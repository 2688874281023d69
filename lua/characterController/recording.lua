--- Records what scripts do to a simulation, and plays it again.
local Recording = require("characterController.internal.recording.recording")

return {
  record = require("characterController.internal.recording.recorder").new,
  history = require("characterController.internal.recording.history").new,
  load = Recording.load,
  decode = Recording.decode,
}

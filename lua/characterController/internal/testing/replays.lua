--- The judgement of `assert.replays`.
local Check = require("characterController.internal.base.check")
local Recording = require("characterController.internal.recording.recording")
local Replay = require("characterController.internal.recording.replay")

--- Raises the message to show, unless the recording replays just when that is `wanted`.
---@param wanted boolean
---@param recording Recording|string A recording, or the path of its file.
---@param options? ReplayOptions
return function(wanted, recording, options)
  if type(recording) == "string" then
    local loaded, problem = Recording.load(recording)
    recording = loaded or error(problem, 0)
  elseif getmetatable(recording) ~= Recording then
    Check.fail(Check.mismatch("recording", "a recording or its path", recording))
  end
  local result = recording:replay(options)
  if not result.difference and next(result.paths) == nil then
    Check.fail("recording: no character runs a tick in it, so there is nothing to judge")
  elseif wanted and result.difference then
    error("Expected the recording to replay, but it differs at " .. Replay.describeDifference(result), 0)
  elseif not wanted and not result.difference then
    error(("Expected the replay to differ from the recording, but all %d ticks match"):format(result.ticks), 0)
  end
end

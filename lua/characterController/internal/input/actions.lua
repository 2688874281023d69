--- The values of actions, worked out afresh from what is held, so that none can be left stuck.
local Binding = require("characterController.internal.input.binding")

local Actions = {}

---@class InputActionState
---@field type InputActionType
---@field down boolean
---@field x number
---@field y number
---@field held table<string, "pressing"|"waiting"> By control. One that was down before it was bound waits.
---@field pending InputFrame What has happened since the last update.
---@field frame InputFrame What happened before it.

---@alias InputFrame { pressed: boolean, released: boolean, dx: number, dy: number }

-- A trigger lets go below this share of its threshold, so that noise there does not press it again.
local RELEASE_SHARE = 0.8

---@param actionType InputActionType
---@return InputActionState
function Actions.newState(actionType)
  return {
    type = actionType,
    down = false,
    x = 0,
    y = 0,
    held = {},
    pending = { pressed = false, released = false, dx = 0, dy = 0 },
    frame = { pressed = false, released = false, dx = 0, dy = 0 },
  }
end

local function readButton(state, bindings, devices, mayPress)
  local held, down = {}, false
  for _, binding in ipairs(bindings) do
    local control = binding.controls.control
    local before = state.held[control.name]
    if devices:read(control) >= binding.threshold * (before and RELEASE_SHARE or 1) then
      held[control.name] = before or (mayPress and "pressing" or "waiting")
      down = down or held[control.name] == "pressing"
    end
  end
  state.held, state.down, state.x = held, down, down and 1 or 0
end

local function readAnalog(state, bindings, devices)
  local x, y = 0, 0
  for _, binding in ipairs(bindings) do
    local bindingX, bindingY = Binding.read(binding, devices)
    x, y = x + bindingX, state.type == "axis" and 0 or y + bindingY
  end
  local excess = state.type == "delta" and 1 or math.max(1, math.sqrt(x * x + y * y))
  state.x, state.y, state.down = x / excess, y / excess, x ~= 0 or y ~= 0
end

--- Brings a state up to date, and tells whether it went down or came up.
---@param state InputActionState
---@param bindings InputBinding[]
---@param devices InputDevices
---@param mayPress boolean False when the bindings changed, not the controls.
---@return "pressed"|"released"|nil
function Actions.refresh(state, bindings, devices, mayPress)
  local wasDown = state.down
  if state.type == "button" then
    readButton(state, bindings, devices, mayPress)
  else
    readAnalog(state, bindings, devices)
  end
  if state.down == wasDown then
    return nil
  end
  local edge = state.down and "pressed" or "released"
  state.pending[edge] = true
  return edge
end

--- Adds a control's motion to a state, and gives it as its bindings scale it.
---@param state InputActionState
---@param bindings InputBinding[]
---@param control InputControl
---@param dx number
---@param dy number
---@return number x
---@return number y
function Actions.addMotion(state, bindings, control, dx, dy)
  local x, y = 0, 0
  for _, binding in ipairs(bindings) do
    if binding.data.control == control.name then
      x, y = x + dx * binding.scaleX, y + dy * binding.scaleY
    end
  end
  state.pending.dx, state.pending.dy = state.pending.dx + x, state.pending.dy + y
  return x, y
end

---@param state InputActionState
---@param seconds number
function Actions.endFrame(state, seconds)
  local frame, pending = state.pending, state.frame
  if state.type == "delta" then
    frame.dx, frame.dy = frame.dx + state.x * seconds, frame.dy + state.y * seconds
  end
  pending.pressed, pending.released, pending.dx, pending.dy = false, false, 0, 0
  state.frame, state.pending = frame, pending
end

return Actions

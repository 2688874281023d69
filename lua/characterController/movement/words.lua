--- Wording that several refusals share.
local Words = {}

--- Whole milliseconds; a time above zero never reads as none.
---@param seconds number
---@return string
function Words.ms(seconds)
  return ("%.0f ms"):format(seconds > 0 and math.max(seconds * 1000, 1) or 0)
end

--- An amount and its limit, with more decimals if they would otherwise read the same.
---@param amount number
---@param limit number
---@param decimals? integer 2 by default.
---@return string amount
---@return string limit
function Words.apart(amount, limit, decimals)
  local format = ("%%.%df"):format(decimals or 2)
  if format:format(amount) == format:format(limit) then
    format = ("%%.%df"):format((decimals or 2) + 1)
  end
  return format:format(amount), format:format(limit)
end

---@param what string
---@param name string What the line calls it.
---@param wait number
---@param cooldown number
---@return Refusal
function Words.cooldown(what, name, wait, cooldown)
  local text = ("%s refused: cooldown ends in %s"):format(name, Words.ms(wait))
  return { what = what, reason = "cooldown", amount = wait, limit = cooldown, text = text }
end

---@param what string
---@param character Character
---@return Refusal
function Words.wrongMode(what, character)
  return { what = what, reason = "mode", text = ("%s refused: not while %s"):format(what, character.state.mode) }
end

--- No wall is within an ability's `reach`.
---@param what string The ability's tuning key.
---@param name string What the line calls it.
---@param reach number
---@param id? string The nearest wall, if one is close.
---@param gap? number
---@return Refusal
function Words.outOfReach(what, name, reach, id, gap)
  local text = ("%s refused: no wall within %.2f m"):format(name, reach)
  if id and gap then
    local found, limit = Words.apart(gap, reach)
    text = ("%s refused: %s is %s m away, %s.reach is %s"):format(name, id, found, what, limit)
  end
  return { what = what, reason = "noWall", amount = gap, limit = reach, id = id, text = text }
end

return Words

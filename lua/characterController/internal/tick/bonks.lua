--- A bonk leaves no trace in the state, so the last one is noted here, where no snapshot or hash sees it.
local Bonks = {}

---@type table<Character, { time: number, y: number, id: string, speed: number }>
local last = setmetatable({}, { __mode = "k" })

---@param character Character
---@param id string
---@param speed number
function Bonks.note(character, id, speed)
  last[character] = { time = character.state.time, y = character.state.position.y, id = id, speed = speed }
end

---@param character Character
---@param refuse Refuse
function Bonks.explain(character, refuse)
  local bonk, state = last[character], character.state
  -- The place too, as a rollback can bring the same time round again.
  if bonk and bonk.time == state.time and bonk.y == state.position.y then
    local text = ("rise stopped: hit %s at %.2f m/s"):format(bonk.id, bonk.speed)
    refuse({ what = "rise", reason = "ceiling", amount = bonk.speed, id = bonk.id, text = text })
  end
end

return Bonks

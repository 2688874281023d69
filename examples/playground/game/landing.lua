--- Where the hero will come down if the input stays as it is.
local Landing = {}

local SECONDS = 4
local HELD_UP = { swimming = true, climbing = true, mantling = true, hanging = true, swinging = true, grinding = true }

---@param hero Character
---@return Prediction? flight Nil unless it is in the air, with a landing ahead.
function Landing.predict(hero)
  if hero.grounded or HELD_UP[hero.mode] then
    return nil
  end
  local flight = hero:predict(SECONDS, nil, { untilLanding = true })
  return flight.landing and flight or nil
end

return Landing

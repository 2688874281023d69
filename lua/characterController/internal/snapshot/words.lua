--- The strings that a saved state holds as numbers: a list, which also gives each one's place. Any other is spelt out.
--- It is part of the format, so a change needs a new version.
---
--- Fields are written in this order. A key costs least just after the last one, and a number just after one that is
--- like it.
local TEXT = [[
  state tickRate intact stale pushed up
  time motion velocity past position previous ground yaw pitch facing turnRate eye previousEye
  radius height standingHeight mode modeSince modeData grounded sliding groundSince airTime support
  coyote jumping wantsCrouch crouching input
  x y z w nx ny nz triangle material distance velocityChangedAt stepLag previousStepLag
  right forward held queued down pressedAt changed world commandAt command
  jump run crouch dash traverse fly ascend
  ride id rotation dynamic turn wall point normal blocked
  departure level alone body loose deflection knockback updraught airUses coastUntil skims slopeRise tucked steeredAt
  axes tilt from to early late shove by drop passing noclip crushed cramped squeezes weight force arm lifted push
  moves movesAdded list played spent replaced aloft bonkedAt mix duration elapsed displacement pace lifts path
  add replace replaceHorizontal space
  volumes modifiers depth volume swim water waterLevel climb ladder ladderTop ladderBottom
  speedMultiplier accelerationMultiplier gravityMultiplier none shallow medium submerged
  airborne dashing mantling wallKick flying swimming climbing
  heldAgainst left speed keepSpeed endedAt kickedAt leftAt overhang hugs touched done rising lift
  progress ledge start out corner top lean rise length along phase over reach back refusal tried
]]

---@type table<string|integer, string|integer>
local Words = {}

for word in TEXT:gmatch("%S+") do
  local place = #Words + 1
  Words[place], Words[word] = word, place
end

return Words

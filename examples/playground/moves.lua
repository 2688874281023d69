--- The modes of examples/moves, which the playground loads from where they are. They are not watched, as the guard
--- round a watched mode would slow each frame's prediction. `--mode` watches any one of them.
local Moves = {}

local FOLDER = (debug.getinfo(1, "S").source:match("^@(.*[/\\])") or "") .. "../moves/"

--- Each mode's name, which is that of its file, and the tuning key that switches it on.
Moves.LIST = {
  { name = "wallRunning", key = "wallRun" },
  { name = "hanging", key = "hang" },
  { name = "crouchSliding", key = "crouchSlide" },
  { name = "swinging", key = "swing" },
  { name = "grinding", key = "grind" },
  { name = "pounding", key = "pound" },
  { name = "rolling", key = "roll" },
  { name = "lunging", key = "lunge" },
}

--- The groups in which they look for bodies.
Moves.ANCHORS, Moves.RAILS, Moves.TARGETS = 0x100, 0x200, 0x400

---@param sim Simulation
function Moves.addTo(sim)
  for _, move in ipairs(Moves.LIST) do
    sim:addMode(dofile(FOLDER .. move.name .. ".lua"))
  end
end

return Moves

local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")

local unpack = table.unpack or unpack -- luacheck: globals unpack
local NAN = 0 / 0

describe("a call of the kit with a bad argument", function()
  -- The module, the function, the name in the message, and the arguments after the character.
  for _, row in ipairs({
    { "motion", "shift", "dy", 1, NAN, 0 },
    { "motion", "place", "position.z", 1, 2, 1e9 },
    { "motion", "startJump", "speed" },
    { "motion", "setNoclip", "on", "yes" },
    { "motion", "takeOver", "options.support", { hold = true, support = "absent" } },
    { "motion", "takeOver", "options.refill", { refill = 1 } },
    { "motion", "move", "dt", NAN, 0, 0 },
    { "jump", "launch", "speed", NAN, "long" },
    { "locomotion", "coast", "seconds", NAN },
    { "support", "change", "id", 5 },
    { "support", "change", "id", "absent" },
    { "airUses", "spend", "name" },
    { "bodies", "turn", "direction", "floor" },
    { "drift", "steer", "z", 0.1, 5, 1, 1, NAN },
    { "drift", "steer", "rate", 0.1, -5, 1, 1, 1 },
    { "drift", "speed", "tuning.speed", {} },
    { "bodies", "pin", "point", "floor" },
    { "bodies", "locate", "id", "absent", {} },
    { "bodies", "hold", "id", 5 },
    { "bodies", "pushOff", "id", "absent" },
    { "bodies", "velocity", "id" },
    { "motion", "startJump", "slopeRise", 5, NAN },
    { "ledge", "find", "maxHeight", 0, 1, 0.5 },
    { "ledge", "findExit", "z", 0 },
    { "ledge", "isFree", "from" },
    { "ledge", "findGrip", "highest", 0, 1, 0.5, 2, 1 },
    { "marks", "target", "direction.z", 2, { x = 1 }, 5 },
    { "marks", "rail", "group", "rails", 1 },
    { "marks", "ropePull", "sight" },
    { "marks", "ropePull", "length", { x = 0, y = 1, z = 0, distance = 2 }, -1 },
    { "probe", "beside", "length", NAN },
    { "marks", "sight", "id", 5 },
    { "timer", "waitAfter", "mode" },
    { "rim", "stepUp", "dz", 1 },
    { "volumes", "wouldSwim", "height" },
    { "timer", "within", "seconds", 0 },
    { "clamber", "followExit", "data.path", {}, 0.1 },
    { "clamber", "followRoute", "dt", {}, 1, 0 },
  }) do
    it(("to %s.%s names %s, and changes nothing"):format(unpack(row, 1, 3)), function()
      local hero = Character.among({ Bodies.floor() }, { tuning = { jumpHeight = 0 } })
      hero.input:press("jump")
      hero:addVelocity(Character.vector(3, 0, 0))
      hero.sim:tick()
      local before = hero.sim:snapshot()
      Character.refusesAtCall(function()
        require("characterController.movement." .. row[1])[row[2]](hero, unpack(row, 4))
      end, row[3] .. ": ")
      assert.equal(before, hero.sim:snapshot())
    end)
  end
end)

local Character = require("spec.fixtures.character")
local Testing = require("characterController.testing")
local Tuning = require("characterController.tuning")

local FEEL = {
  ["first-person"] = { walk = 4.5, run = 7.2, jump = 0.9 },
  platformer = { walk = 7, run = 9.1, jump = 2.2 },
  explorer = { walk = 3, run = 6, jump = 1 },
  arena = { walk = 9, run = 9, jump = 1.2 },
}

describe("the presets", function()
  it("take firstPerson for first-person", function()
    assert.same(Tuning.getPreset("first-person"), Tuning.getPreset("firstPerson"))
    assert.equal(4.5, Testing.course():run({ tuning = { preset = "firstPerson" } }).hero.tuning.walkSpeed)
  end)

  for _, rate in ipairs(Character.RATES) do
    local function start(preset, course)
      return (course or Testing.course({ width = 200 }):floor(100)):run({
        tickRate = rate,
        tuning = { preset = preset },
      })
    end
    local function at(text)
      return ("%s at %d Hz"):format(text, rate)
    end

    for name, feel in pairs(FEEL) do
      it(at(name .. " walks, runs and jumps as listed"), function()
        local run = start(name):move(0, 1):wait(1.5)
        assert.movesAt(run, feel.walk)
        assert.movesAt(run:press("run"):wait(1.5), feel.run)
        assert.peaksAt(run:clear():press("jump"):waitFor("landed"), feel.jump)
      end)
    end

    it(at("first-person keeps its momentum in a jump, and stops soon on the ground"), function()
      local run = start("first-person"):move(0, 1):wait(1):tap("jump"):tick(1):move(0, 0):wait(0.4)
      assert.movesAt(run, 4.5)
      assert.movesAt(run:waitFor("landed"):wait(0.5), 0, 0.05)
    end)

    it(at("platformer hops on a tap, turns round in the air and jumps twice"), function()
      assert.peaksAt(start("platformer"):tap("jump"):waitFor("landed"), 0.6, 0.2)
      local run = start("platformer"):move(0, 1):wait(0.2):press("jump"):move(0, -1):wait(0.3)
      assert.is_true(run.hero.velocity.z > 5)
      assert.emits(run:release("jump"):tap("jump"):tick(1), "jumped", 2)
    end)

    it(at("explorer walks up 48 degrees and mantles 2 m"), function()
      local course = Testing.course():ramp(1, 48):floor(1):step(2, 3, { id = "top" })
      assert.reaches(start("explorer", course):move(0, 1):wait(2):tap("traverse"):wait(1), "top")
    end)

    it(at("arena gains speed by strafing into a turn"), function()
      local run = start("arena"):move(0, 1):wait(1):tap("jump"):tick(1):move(-1, 0)
      for tick = 1, rate / 2 do
        run:look(180 * tick / rate, 0):tick(1)
      end
      assert.is_true(run.last.speed > 10, run.last.speed)
    end)
  end
end)

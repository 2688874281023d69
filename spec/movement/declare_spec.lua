local Character = require("spec.fixtures.character")
local Declare = require("characterController.movement.declare")
local Testing = require("characterController.testing")
local Timer = require("characterController.movement.timer")

describe("a mode made of the kit's short forms", function()
  local function start(tuning)
    local mode, pressed = { name = "resting", actions = { "rest" }, exit = Timer.noteExit }, Declare.pressed("rest")
    mode.tuning, mode.enabled = Declare.ability("rest", { time = Declare.number(0.5, 0, 9, "s", "How long.") })
    function mode.enter(character)
      character:setModeData("resting", { left = character.settings.rest.time })
    end
    function mode.update(character, dt)
      character:modeData("resting").left = character:modeData("resting").left - dt
    end
    local function canStart(character)
      return pressed(character) and not Timer.waitAfter(character, "resting", 1)
    end
    mode.transitions = { { from = "grounded", when = canStart }, { to = "auto", when = Declare.timeUp("resting") } }
    return Testing.course():run({ modes = { mode }, tuning = tuning })
  end

  it("is off until the tuning has its table", function()
    assert.equal("grounded", start({}):tap("rest"):tick().hero.mode)
  end)

  it("lasts until its countdown is up", function()
    local run = start({ rest = {} }):tap("rest"):tick(29)
    assert.equal("resting", run.hero.mode)
    assert.equal("grounded", run:tick().hero.mode)
  end)

  it("waits after its exit, and a press waits for the jump buffer alone", function()
    local function modeAfterPressAt(seconds)
      return start({ rest = {} }):tap("rest"):wait(0.5):wait(seconds):tap("rest"):wait(0.4).hero.mode
    end
    assert.same({ "grounded", "resting" }, { modeAfterPressAt(0.8), modeAfterPressAt(0.9) })
  end)

  it("ends at once with no countdown, but does not end a mode that is only like it", function()
    local run = start({ rest = {} }):tap("rest"):tick()
    run.hero:setModeData("resting", nil)
    assert.is_true(Declare.timeUp("resting")(run.hero))
    run.sim:addMode({ name = "napping", like = "resting", update = function() end })
    run.hero:setMode("napping")
    assert.equal("napping", run:tick(3).hero.mode)
  end)

  it("refuses a name that is no string", function()
    for member, name in pairs({ ability = "key", pressed = "action", timeUp = "mode" }) do
      Character.refuses(function()
        Declare[member](5)
      end, name .. ": ")
    end
  end)
end)

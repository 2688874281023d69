local cc = require("characterController")

local KEYS = { "w", "d", "space", "lshift", "c", "j", "escape" }
local BUTTONS = { "jump", "run", "crouch" }

local function pick(list)
  return list[math.random(#list)]
end

local function coin()
  return math.random(2) == 1
end

local function randomCall()
  local pad = math.random(2)
  return pick({
    { "key", pick(KEYS), coin() },
    { "key", pick(KEYS), coin() },
    { "padButton", pad, pick({ "a", "b", "dpup" }), coin() },
    { "padAxis", pad, pick({ "leftx", "lefty", "triggerright" }), math.random() * 2 - 1 },
    { "mouseWheel", 0, math.random(-1, 1) },
    { pick({ "touchPressed", "touchMoved", "touchReleased" }), pad, math.random(), math.random() },
    { pick({ "padRemoved", "setPad" }), pad },
    { "rebind", pick(BUTTONS), "key:" .. pick(KEYS) },
    { "listen", pick({ "jump", "run", "move", "look" }) },
    { pick({ "enableMap", "enableMap", "disableMap" }), "default" },
    { pick({ "stopListening", "resetBindings", "setScheme", "setPad", "releaseAll" }) },
    { "setScheme", coin() and pick({ "gamepad", "keyboardMouse" }) or nil },
  })
end

describe("a mapper under random use", function()
  it("always agrees with its character, and ends with nothing held", function()
    math.randomseed(1)
    local sim = cc.Simulation.new({ world = cc.World.new() })
    local hero = sim:spawn({ position = { x = 0, y = 0, z = 0 } })
    local mapper, held = cc.Input.new({ character = hero }), 0
    for step = 1, 2000 do
      local call = step < 2000 and randomCall() or { "releaseAll" }
      mapper[call[1]](mapper, table.unpack(call, 2))
      sim:tick()
      sim:tick() -- A tap is down for one tick.
      for _, action in ipairs(BUTTONS) do
        assert.equal(mapper:isDown(action), hero.input:isDown(action))
        held = held + (mapper:isDown(action) and 1 or 0)
      end
      assert.near(mapper:getValue("move"), hero.input:getMove(), 1e-9)
    end
    assert.is_true(held > 50)
    for _, action in ipairs(mapper:getActions()) do
      assert.is_false(mapper:isDown(action), action)
    end
  end)
end)

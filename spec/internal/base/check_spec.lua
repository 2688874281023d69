local Character = require("spec.fixtures.character")
local nearestKey = require("characterController.native").nearestKey

describe("nearestKey", function()
  local known = { "mass", "mask", "position", "height", "walkSpeed", "jumpSpeed", "up" }

  for slip, key in pairs({ pos = "position", heigth = "height", WALKSPEED = "walkSpeed", jump_speed = "jumpSpeed" }) do
    it("takes " .. slip .. " for " .. key, function()
      assert.equal(key, nearestKey(slip, known))
    end)
  end

  it("offers nothing for a word that is no near miss", function()
    for _, word in ipairs({ "plane", "health", "speedy", "x", "jump", "walking", "dying" }) do
      assert.is_nil(nearestKey(word, { "mantle", "height", "walkSpeed", "up", "wallKick", "dashing" }), word)
    end
  end)

  it("breaks ties whatever the order", function()
    assert.equal("mask", nearestKey("mas", { "mass", "mask" }))
    assert.equal("mask", nearestKey("mas", { "mask", "mass" }))
  end)

  it("copes with long words and with no words", function()
    assert.is_nil(nearestKey(("height"):rep(1000), known))
    assert.equal(("height"):rep(999), nearestKey(("height"):rep(1000), { "height", ("height"):rep(999) }))
    assert.is_nil(nearestKey("a", {}))
    Character.refusesAtCall(function()
      nearestKey("a", { "b", 3 })
    end, "known[2]: expected a string, got 3")
  end)
end)

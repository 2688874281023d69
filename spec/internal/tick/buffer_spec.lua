local Character = require("spec.fixtures.character")

describe("the input buffer", function()
  local run, input
  before_each(function()
    run = Character.onPlain({ airJumps = 9 })
    input = run.hero.input
  end)

  it("cuts a move to a length of 1, and leaves a shorter one", function()
    for _, scale in ipairs({ 1, 1e300, 1000000000000 }) do
      input:setMove(3 * scale, -4 * scale)
      local right, forward = input:getMove()
      assert.near(0.6, right, 1e-12)
      assert.near(-0.8, forward, 1e-12)
    end
    input:setMove(0.3, 0.4)
    assert.same({ 0.3, 0.4 }, { input:getMove() })
  end)

  it("holds a press until its release", function()
    run:press("dash"):tick()
    assert.same({ true, true }, { input:isDown("dash"), input:wasPressed("dash") })
    run:press("dash"):tick()
    assert.same({ true, false }, { input:isDown("dash"), input:wasPressed("dash") })
    assert.is_false(run:release("dash"):tick().hero.input:isDown("dash"))
  end)

  it("shows a tap to one tick", function()
    run:tap("dash"):tick()
    assert.same({ true, true }, { input:isDown("dash"), input:wasPressed("dash") })
    run:tick()
    assert.same({ false, false }, { input:isDown("dash"), input:wasPressed("dash") })
  end)

  it("keeps two taps between ticks as two, and a new press of a held action", function()
    assert.emits(run:tap("jump"):press("jump"):wait(0.2), "jumped", 2)
    assert.emits(run:release("jump"):press("jump"):wait(0.2), "jumped", 3)
    assert.is_true(input:isDown("jump"))
  end)

  it("remembers a press for the time asked, until it is consumed", function()
    run:tap("dash"):tick(7)
    assert.same({ true, false }, { input:isBuffered("dash", 0.1), input:isBuffered("dash", 0.09) })
    input:consume("dash")
    assert.is_false(input:isBuffered("dash", 1))
  end)

  it("turns the view at once, and stops the pitch at the vertical", function()
    input:setLook(10, 20)
    input:look(5, -30)
    assert.same({ 15, -10 }, { run.hero.yaw, run.hero.pitch })
    input:look(0, 500)
    assert.equal(90, run.hero.pitch)
  end)

  for _, case in ipairs({
    { 'did you mean "jump"?', "press", "jmup" },
    { 'did you mean "jump"?', "release", "jmup" },
    { 'did you mean "jump"?', "isDown", "jmup" },
    { 'did you mean "jump"?', "wasPressed", "jmup" },
    { 'did you mean "jump"?', "isBuffered", "jmup", 1 },
    { 'did you mean "jump"?', "consume", "jmup" },
    { "seconds: expected a finite number, got nil", "isBuffered", "jump" },
    { "action: unknown name nil", "press" },
    { "forward: expected a finite number, got nil", "setMove", 1 },
    { "right: expected a finite number, got nan", "setMove", 0 / 0, 0 },
    { "right: expected a finite number, got inf", "setMove", math.huge, 0 },
    { "pitch: expected a finite number", "setLook", 5, "up" },
    { "dYaw: expected a finite number, got nan", "look", 0 / 0, 5 },
  }) do
    it(("refuses a bad %s: %s"):format(case[2], case[1]), function()
      Character.refuses(function()
        input[case[2]](input, case[3], case[4])
      end, case[1])
      assert.same({ 0, 0, 0, 0 }, { run.hero.yaw, run.hero.pitch, input:getMove() })
    end)
  end
end)

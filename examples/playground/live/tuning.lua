-- How the hero feels. Save this file while the playground runs; docs/tuning.md has every key.
return {
  walkSpeed = 4,
  runMultiplier = 1.8,
  jumpHeight = 1.1,
  maxSlopeAngle = 45, -- Steeper ground is tinted red.
  stepHeight = 0.3,
  airJumps = 0,
  facing = "move", -- Or "view", to strafe.

  -- A table switches an ability on.
  dash = {},
  mantle = {},
  wallKick = {},
  swim = {},
  climb = {},
  fly = {},

  user = { jetpack = true }, -- For jetpack.lua.
}

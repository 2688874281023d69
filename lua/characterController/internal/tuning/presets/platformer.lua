-- A platformer: high jumps that the button meters, a quick fall, strong air control and forgiving edges.
return {
  facing = "move",
  walkSpeed = 7,
  runMultiplier = 1.3,
  gravity = 32,
  jumpHeight = 2.2,
  jumpCutMultiplier = 0.45,
  fallMultiplier = 1.6,
  airJumps = 1,
  airControlFactor = 1,
  coyoteTime = 0.15,
  flatBase = true,
  cornerCorrection = 0.15,
  dash = { speed = 18, cooldown = 0.3 },
  wallKick = { pushSpeed = 7, jumpMultiplier = 0.9 },
  swim = {},
  climb = {},
}

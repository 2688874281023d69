-- An arena shooter: always at a run, with speed that is kept in the air and grows by strafing into a turn.
return {
  walkSpeed = 9,
  runMultiplier = 1,
  groundModel = "friction",
  acceleration = 90,
  friction = 6,
  airModel = "strafe",
  airAcceleration = 70,
  airSpeedLimit = 1.5,
  jumpHeight = 1.2,
  stepHeight = 0.45,
  groundSnapDistance = 0.45,
  externalDamping = 3,
  dash = { speed = 22, duration = 0.15, cooldown = 1, keepSpeed = 0.5 },
  wallKick = { pushSpeed = 7 },
  swim = {},
  climb = {},
}

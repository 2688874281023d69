-- Third-person exploring: an easy pace, rough ground, and a way up most things.
return {
  walkSpeed = 3,
  runMultiplier = 2,
  groundModel = "friction",
  acceleration = 20,
  friction = 6,
  airModel = "momentum",
  airControlFactor = 0.2,
  jumpHeight = 1,
  maxSlopeAngle = 50,
  stepHeight = 0.4,
  groundSnapDistance = 0.4,
  slopeSpeed = "surface",
  crouchMode = "toggle",
  mantle = { maxHeight = 2, duration = 0.7 },
  swim = {},
  climb = {},
}

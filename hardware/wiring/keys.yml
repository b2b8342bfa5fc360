metadata: {title: Keys}
connectors:
  U1:
    type: Heltec V3
    pins: [J3-3, J3-13, J3-14, J3-15, J3-16, J3-17, J3-18]
    pinlabels: [3V3, GPIO2, GPIO3, GPIO4, GPIO5, GPIO6, GPIO7]
  R1: &pull {type: 10k, pins: [1, 2]}
  R2: *pull
  R3: *pull
  R4: &series {type: "470", pins: [1, 2]}
  R5: *series
  R6: *series
  S1: {type: "1", pins: [1, 2]}
  S2: {type: "2", pins: [1, 2]}
  S3: {type: "3", pins: [1, 2]}
  S4: {type: "4", pins: [1, 2]}
  S5: {type: "5", pins: [1, 2]}
  S6: {type: "6", pins: [1, 2]}
  S7: {type: BACK, pins: [1, 2]}
  S8: {type: MENU, pins: [1, 2]}
  S9: {type: OK, pins: [1, 2]}
cables:
  TOP: {wirecount: 1, colors: [YE], notes: "To 1, 2 and 3"}
  MIDDLE: {wirecount: 1, colors: [OG], notes: "To 4, 5 and 6"}
  BOTTOM: {wirecount: 1, colors: [BN], notes: "To BACK, MENU and OK"}
  LEFT: {wirecount: 1, colors: [BU], notes: "To 1, 4 and BACK"}
  CENTRE: {wirecount: 1, colors: [GN], notes: "To 2, 5 and MENU"}
  RIGHT: {wirecount: 1, colors: [VT], notes: "To 3, 6 and OK"}
connections:
  - [U1: J3-3, --, R1: 1]
  - [U1: J3-3, --, R2: 1]
  - [U1: J3-3, --, R3: 1]
  - [U1: J3-16, --, R4: 1]
  - [U1: J3-17, --, R5: 1]
  - [U1: J3-18, --, R6: 1]
  - [R4: 2, TOP: 1, S1: 1]
  - [R4: 2, TOP: 1, S2: 1]
  - [R4: 2, TOP: 1, S3: 1]
  - [R5: 2, MIDDLE: 1, S4: 1]
  - [R5: 2, MIDDLE: 1, S5: 1]
  - [R5: 2, MIDDLE: 1, S6: 1]
  - [R6: 2, BOTTOM: 1, S7: 1]
  - [R6: 2, BOTTOM: 1, S8: 1]
  - [R6: 2, BOTTOM: 1, S9: 1]
  - [U1: J3-13, LEFT: 1, S1: 2]
  - [U1: J3-13, LEFT: 1, S4: 2]
  - [U1: J3-13, LEFT: 1, S7: 2]
  - [R1: 2, LEFT: 1, S1: 2]
  - [U1: J3-14, CENTRE: 1, S2: 2]
  - [U1: J3-14, CENTRE: 1, S5: 2]
  - [U1: J3-14, CENTRE: 1, S8: 2]
  - [R2: 2, CENTRE: 1, S2: 2]
  - [U1: J3-15, RIGHT: 1, S3: 2]
  - [U1: J3-15, RIGHT: 1, S6: 2]
  - [U1: J3-15, RIGHT: 1, S9: 2]
  - [R3: 2, RIGHT: 1, S3: 2]

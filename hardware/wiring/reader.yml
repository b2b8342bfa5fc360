metadata: {title: Reader}
connectors:
  U1:
    type: Heltec V3
    pins: [J3-2, J2-11, J2-1, J2-14, J2-13]
    pinlabels: [3V3, GPIO34, GND, GPIO48, GPIO47]
  Q1: {type: BC327, pins: [E, B, C]}
  Q2: {type: BC337, pins: [C, B, E]}
  R7: {type: 10k, pins: [1, 2]}
  R8: {type: 100k, pins: [1, 2]}
  R9: {type: "680", pins: [1, 2]}
  R10: {type: 10k, pins: [1, 2]}
  R11: {type: 10k, pins: [1, 2]}
  R12: {type: "470", pins: [1, 2]}
  R13: {type: "470", pins: [1, 2]}
  X3: {type: PN532, pins: [VCC, GND, TXD, RXD], notes: "Both DIP switches off.\nTXD is also marked SDA,\nand RXD SCL."}
cables:
  CABLE: {wirecount: 4, colors: [RD, BK, YE, GN], length: 0.15}
connections:
  - [U1: J3-2, --, Q1: E]
  - [U1: J3-2, --, R10: 1]
  - [R10: 2, --, Q1: B]
  - [U1: J2-11, --, R7: 2]
  - [U1: J2-11, --, R8: 2]
  - [U1: J2-1, --, R8: 1]
  - [R7: 1, --, Q2: B]
  - [U1: J2-1, --, Q2: E]
  - [Q2: C, --, R9: 2]
  - [R9: 1, --, Q1: B]
  - [Q1: C, --, R11: 1]
  - [U1: J2-1, --, R11: 2]
  - [U1: J2-14, --, R13: 1]
  - [U1: J2-13, --, R12: 1]
  - [R11: [1, 2], CABLE: [1, 2], X3: [VCC, GND]]
  - [R13: 2, CABLE: 3, X3: TXD]
  - [R12: 2, CABLE: 4, X3: RXD]

"""The one pin table: GPIO numbers of a Heltec WiFi LoRa 32 V3 or V3.2."""

# On the Heltec itself.
RADIO_NSS = 8
RADIO_SCK = 9
RADIO_MOSI = 10
RADIO_MISO = 11
RADIO_RESET = 12
RADIO_BUSY = 13
RADIO_DIO1 = 14
DISPLAY_SDA = 17
DISPLAY_SCL = 18
DISPLAY_RESET = 21
VEXT = 36  # low = on; feeds the display
BATTERY_SENSE = 1
BATTERY_SENSE_ENABLE = 37  # low = on for V3, high = on for V3.2
LED = 35
PRG_BUTTON = 0

# On the headers. One row at a time is pulled low; the columns have pull-ups.
KEY_ROWS = (5, 6, 7)
KEY_COLUMNS = (2, 3, 4)
KEY_LAYOUT = (("1", "2", "3"), ("4", "5", "6"), ("back", "menu", "ok"))
READER_TX = 47  # to the PN532's RXD
READER_RX = 48  # from the PN532's TXD
READER_POWER = 34  # high = on
BUZZER = 38  # high = current flows
CLOCK_SDA = 41
CLOCK_SCL = 42

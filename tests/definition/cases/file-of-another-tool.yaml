name: shop
services:
  db: {image: postgres}

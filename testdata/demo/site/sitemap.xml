<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
  <url><loc>https://oakandlinen.example/</loc></url>
  <url><loc>https://oakandlinen.example/shop/</loc></url>
  <url><loc>https://oakandlinen.example/shop/oak-table/</loc></url>
  <url><loc>https://oakandlinen.example/shop/linen-throw/</loc></url>
  <url><loc>https://oakandlinen.example/shop/walnut-shelf/</loc></url>
  <url><loc>https://oakandlinen.example/shop/copper-lamp/</loc></url>
  <url><loc>https://oakandlinen.example/shop/wool-rug/</loc></url>
  <url><loc>https://oakandlinen.example/new/</loc></url>
  <url><loc>https://oakandlinen.example/new/ash-bench/</loc></url>
  <url><loc>https://oakandlinen.example/new/rattan-chair/</loc></url>
  <url><loc>https://oakandlinen.example/new/stone-vase/</loc></url>
  <url><loc>https://oakandlinen.example/journal/</loc></url>
  <url><loc>https://oakandlinen.example/journal/oiling-oak/</loc></url>
  <url><loc>https://oakandlinen.example/journal/why-linen/</loc></url>
  <url><loc>https://oakandlinen.example/journal/small-rooms/</loc></url>
  <url><loc>https://oakandlinen.example/help/</loc></url>
  <url><loc>https://oakandlinen.example/help/delivery/</loc></url>
  <url><loc>https://oakandlinen.example/help/returns/</loc></url>
  <url><loc>https://oakandlinen.example/about/</loc></url>
  <url><loc>https://oakandlinen.example/winter-sale/</loc></url>
</urlset>

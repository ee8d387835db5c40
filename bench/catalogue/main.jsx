import { createRoot } from 'react-dom/client';
import { createBrowserRouter, Link, Outlet, useLoaderData } from 'react-router';
import { RouterProvider } from 'react-router/dom';
import './main.css';

function Layout() {
  return (
    <>
      <nav>
        <Link to="/">Catalogue</Link>
        <Link to="/shelves/0">First shelf</Link>
        <Link to="/shelves/1">Second shelf</Link>
      </nav>
      <main>
        <Outlet />
      </main>
      <footer>A made-up catalogue.</footer>
    </>
  );
}

function Page() {
  const { title, sections, links } = useLoaderData();
  return (
    <article>
      <title>{title}</title>
      <h1>{title}</h1>
      {sections.map(({ heading, paragraphs }) => (
        <section key={heading} id={heading.toLowerCase()}>
          <h2>{heading}</h2>
          {paragraphs.map((text) => (
            <p key={text}>{text}</p>
          ))}
        </section>
      ))}
      <ul>
        {links.map(({ to, label }) => (
          <li key={to}>
            <Link to={to}>{label}</Link>
          </li>
        ))}
      </ul>
    </article>
  );
}

async function loader({ request }) {
  const response = await fetch(`/api${new URL(request.url).pathname}`);
  if (!response.ok) throw response;
  return response.json();
}

const pages = ['/', '/shelves/:id', '/items/:id'].map((path) => ({ path, loader, Component: Page }));
const missing = { path: '*', Component: () => <h1>Page not found</h1> };
const router = createBrowserRouter([
  { Component: Layout, HydrateFallback: () => <p>Loading…</p>, children: [...pages, missing] },
]);

createRoot(document.getElementById('root')).render(<RouterProvider router={router} />);
